import { useLayoutEffect, useState } from "preact/hooks";
import { href } from "../../state/router.ts";
import { Icon } from "../../ui/icon.tsx";
import { inertCopy } from "./inert.ts";

/** Longer mail scrolls within the frame. */
const MAX_HEIGHT = 1600;

export function Preview({ html }: { readonly html: string }) {
  const [frame, setFrame] = useState<Document | null>(null);
  const [height, setHeight] = useState(0);
  useLayoutEffect(() => {
    if (!frame) return;
    const { body, documentElement } = frame;
    body.replaceChildren(inertCopy(frame, html));
    const fit = () => setHeight(Math.min(MAX_HEIGHT, documentElement.scrollHeight));
    fit();
    // Inline images take their room only once they are decoded.
    body.addEventListener("load", fit, { capture: true });
  }, [frame, html]);
  return (
    <>
      <p class="assurance">
        <Icon name="shield" />
        Scripts, links and remote content are off. The sender can't tell that you opened this.
      </p>
      <iframe
        class="preview"
        title="Message preview"
        src={href("/preview.html")}
        sandbox="allow-same-origin"
        style={{ height: `${height}px` }}
        onLoad={(event) => setFrame(event.currentTarget.contentDocument)}
      />
    </>
  );
}
