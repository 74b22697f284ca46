// Common given names and surnames of several countries, in ASCII, for addresses that look like a person's.

export const givenNames: readonly string[] = `
  adam adrian aisha alan alex alice amelia amir ana andre anna ben bianca brian bruno carla carlos chloe chris clara
  daniel david diana diego dylan elena eli emil emma eric eva felix fiona frank george grace hana hannah harry helen
  henry hugo ian ines irene isaac ivan jack jade james jan jana jason jonas jorge julia karen karl kate kevin kim lara
  laura lea leo liam lily lisa louis lucas lucy luis marco maria mark marta martin maya megan mia nadia nick nina noah
  nora oliver omar oscar paul paula peter priya rachel rita robert rosa ruth ryan sam sara simon sofia tara theo tom
  vera victor will yara zoe`
  .trim()
  .split(/\s+/);

export const surnames: readonly string[] = `
  adams ali allen baker barnes bauer becker bell bennett berg blanc brooks brown burke campbell carter castro chen clark
  cole collins cooper costa cruz davies diaz dixon doyle dubois duran ellis evans ferrari fischer foster fox garcia
  gibson gomez graham grant gray hall hansen harper hayes hill holm howard hughes hunt jensen jones keller kelly khan
  king klein koch kumar lambert lang larsen lee lewis lind lopez marsh mason meyer miller moore moreau morgan murphy
  nash nguyen novak olsen ortiz owen palmer park patel perez porter price quinn ramos reed reyes rossi russo santos
  scott shaw silva singh smit stone torres turner wagner walsh ward webb weber wolf young`
  .trim()
  .split(/\s+/);
