import { render } from "preact";
import "../styles/base.css";
import "../styles/student.css";
import { CheckPage } from "./CheckPage";

render(<CheckPage />, document.body);
