import { useEffect, useErrorBoundary } from "preact/hooks";
import { asApiError } from "./api/http.ts";
import { can, resumeSession, session } from "./api/session.ts";
import { SignIn } from "./pages/sign-in.tsx";
import { matchRoute } from "./routes.ts";
import { Shell } from "./shell.tsx";
import { href, place } from "./state/router.ts";
import { Button } from "./ui/button.tsx";
import { closeDialog, Dialogs } from "./ui/dialog.tsx";
import { Screen } from "./ui/layout.tsx";
import { Empty, Problem } from "./ui/states.tsx";
import { Toasts } from "./ui/toast.tsx";

export function App() {
  const current = session.use();
  const { path } = place.use();
  useEffect(() => closeDialog, [path]);
  if (current.state === "unknown") return null;
  if (current.state === "failed") {
    return (
      <main class="gate">
        <Problem error={current.error} retry={resumeSession} />
      </main>
    );
  }
  if (current.state !== "in" || path === "/login") return <SignIn />;
  return (
    <>
      <Shell user={current.user}>
        <View key={path} path={path} />
      </Shell>
      <Dialogs />
      <Toasts />
    </>
  );
}

function View({ path }: { readonly path: string }) {
  const [error] = useErrorBoundary();
  if (error) return <Problem error={asApiError(error)} retry={() => location.reload()} />;
  const match = matchRoute(path);
  if (match && (!match.needs || can(match.needs))) return <match.View id={match.id} />;
  return (
    <Screen title={match ? "Not for your role" : "Not found"}>
      <div class="card">
        <Empty
          icon="warning"
          title={match ? `This page needs the permission ${match.needs}` : "The console has no such page"}
          action={<Button label="Go to the dashboard" href={href("/")} />}
        />
      </div>
    </Screen>
  );
}
