import { render } from "preact";
import { resumeSession } from "./api/session.ts";
import { App } from "./app.tsx";
import { followLinks } from "./state/router.ts";
import { applyTheme } from "./state/theme.ts";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/controls.css";
import "./styles/content.css";
import "./styles/table.css";
import "./styles/charts.css";
import "./styles/email.css";

applyTheme();
followLinks();
void resumeSession();
render(<App />, document.body);
