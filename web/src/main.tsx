import { createRoot } from "react-dom/client";
import { browserKeepsDigits } from "./api/json";
import { App } from "./App";
import { loadConfig } from "./auth/config";
import { Failure } from "./ui/states";
import { applyTheme, storedTheme } from "./ui/theme";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/lists.css";
import "./styles/task.css";
import "./styles/content.css";

async function start() {
  if (!browserKeepsDigits) {
    throw new Error(
      "This browser would round the numbers in a task. Use Chrome 123, Firefox 135, Safari 18.4 or newer.",
    );
  }
  applyTheme(storedTheme());
  return <App config={await loadConfig()} />;
}

const root = createRoot(document.getElementById("root") as HTMLElement);
start().then(
  (app) => root.render(app),
  (error: unknown) => root.render(<Failure error={error as Error} onRetry={() => location.reload()} />),
);
