import { Tokenizer } from "htmlparser2";

export interface Tag {
  /** In lower case and without a namespace prefix, as are the names of the attributes. */
  readonly name: string;
  readonly attributes: ReadonlyMap<string, string>;
  /** What stands between this tag and the next. */
  readonly text: string;
}

/** Calls `each` for every opening tag of HTML or XML. No tree is built, so nesting costs nothing. */
export function forEachTag(source: string, xmlMode: boolean, each: (tag: Tag) => void): void {
  let open: { name: string; attributes: Map<string, string>; text: string } | null = null;
  let attribute = "";
  let value = "";
  const localName = (start: number, end: number) => {
    const name = source.slice(start, end).toLowerCase();
    return name.slice(name.indexOf(":") + 1);
  };
  const finish = () => {
    if (open) each(open);
    open = null;
  };
  const write = (text: string) => {
    if (open) open.text += text;
  };
  const ignore = () => {};
  const tokenizer = new Tokenizer(
    { xmlMode, decodeEntities: true },
    {
      onopentagname(start, end) {
        finish();
        open = { name: localName(start, end), attributes: new Map(), text: "" };
      },
      onattribname(start, end) {
        attribute = localName(start, end);
        value = "";
      },
      onattribdata(start, end) {
        value += source.slice(start, end);
      },
      onattribentity(codePoint) {
        value += String.fromCodePoint(codePoint);
      },
      onattribend() {
        if (!open?.attributes.has(attribute)) open?.attributes.set(attribute, value);
      },
      ontext: (start, end) => write(source.slice(start, end)),
      oncdata: (start, end, offset) => write(source.slice(start, end - offset)),
      ontextentity: (codePoint) => write(String.fromCodePoint(codePoint)),
      onclosetag: finish,
      onend: finish,
      onopentagend: ignore,
      onselfclosingtag: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
    },
  );
  tokenizer.write(source);
  tokenizer.end();
}
