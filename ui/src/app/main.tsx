import { createRoot } from "react-dom/client";
import { followTheme, savedTheme } from "../state/theme";
import "../styles/index.css";
import "../styles/app.css";
import { App } from "./App";
import { keepPaintingForWebDriver } from "./automation";

followTheme(savedTheme);
keepPaintingForWebDriver();
const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
