import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { can, signOut } from "./api/session.ts";
import type { CurrentUser } from "./api/types.ts";
import { matchRoute, menu } from "./routes.ts";
import { href, place } from "./state/router.ts";
import { useShortcuts } from "./state/shortcuts.ts";
import { Brand } from "./ui/brand.tsx";
import { Button } from "./ui/button.tsx";
import { inform } from "./ui/dialog.tsx";
import { words } from "./ui/format.ts";
import { Icon } from "./ui/icon.tsx";
import { Facts } from "./ui/layout.tsx";
import { Foreign, Pair } from "./ui/text.tsx";

const shortcuts = {
  Search: "/",
  "Next, previous": "j k",
  Open: "Enter",
  Select: "x",
  Delete: "#",
  "Back to the emails": "u",
  "This list": "?",
};

function showShortcuts() {
  const keys = Object.entries(shortcuts).map(([what, names]) => [
    what,
    names.split(" ").map((name) => <kbd key={name}>{name}</kbd>),
  ]);
  inform("Keyboard shortcuts", <Facts of={Object.fromEntries(keys)} />);
}

export function Shell({ user, children }: { readonly user: CurrentUser; readonly children: ComponentChildren }) {
  const here = place.use();
  const [openAt, setOpenAt] = useState<typeof here>();
  const open = openAt === here;
  const main = useRef<HTMLElement>(null);
  const first = useRef(here);
  useShortcuts({ "?": showShortcuts });
  // As after a page load, the keyboard and a screen reader go on from the top of the new content.
  useLayoutEffect(() => {
    if (here !== first.current && !main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [here.path]);
  const section = matchRoute(here.path)?.path;

  return (
    <div class="shell">
      <header class={open ? "side open" : "side"}>
        <button type="button" class="button skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <div class="top">
          <a href={href("/")}>
            <Brand />
          </a>
          <button
            type="button"
            class="button icon"
            aria-label="Menu"
            aria-expanded={open}
            onClick={() => setOpenAt(open ? undefined : here)}
          >
            <Icon name={open ? "close" : "menu"} />
          </button>
        </div>
        <nav aria-label="Main">
          {Object.entries(menu).map(([group, sections]) => (
            <ul key={group} aria-label={group}>
              {sections
                .filter(({ needs }) => !needs || can(needs))
                .map(({ path, label, icon }) => (
                  <li key={path}>
                    <a href={href(path)} aria-current={path === section && "page"}>
                      <Icon name={icon} />
                      {label}
                    </a>
                  </li>
                ))}
            </ul>
          ))}
        </nav>
        <div class="account">
          <a href={href("/account")} title="Your account">
            <Pair under={`${words(user.role)} · ${user.timezone}`}>
              <Foreign text={user.name || user.email} />
            </Pair>
          </a>
          <Button kind="icon" icon="exit" label="Sign out" onClick={signOut} />
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {children}
      </main>
    </div>
  );
}
