// The API's HTML is already sanitised. The preview does not rely on that: the frame's sandbox and its content security
// policy stop scripts, forms and loads, and this removes what neither of them covers, such as a link that can be
// clicked and a hint to look a name up or to connect early.

const ACTIVE = "script, link, meta, base, iframe, frame, object, embed, applet, audio, video, svg, math, template";

const PASSIVE = new Set(
  `align alt bgcolor border cellpadding cellspacing class color colspan dir face height hidden id lang nowrap rowspan
  size span start style title valign width`.split(/\s+/),
);

/** `frame` is the preview's own document, so that its policy is the one that applies. */
export function inertCopy(frame: Document, html: string): DocumentFragment {
  // A template's content is parsed, but nothing in it loads or runs.
  const template = frame.createElement("template");
  template.innerHTML = html;
  const { content } = template;
  // First, since a form's fields can stand in for its properties by their names.
  for (const field of content.querySelectorAll("input, button, select, textarea, fieldset, output")) field.remove();
  for (const image of content.querySelectorAll("form img"))
    for (const name of ["name", "id"]) image.removeAttribute(name);
  for (const form of content.querySelectorAll("form")) form.replaceWith(...form.childNodes);
  for (const element of content.querySelectorAll(ACTIVE)) element.remove();
  for (const element of content.querySelectorAll("*")) {
    for (const { name, value } of [...element.attributes]) {
      if (!PASSIVE.has(name) && !(name === "src" && value.startsWith("data:image/"))) element.removeAttribute(name);
    }
  }
  return content;
}
