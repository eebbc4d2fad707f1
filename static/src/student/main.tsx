import { render } from "preact";
import "../styles/base.css";
import "../styles/student.css";
import "../styles/nudges.css";
import { CodePage } from "./CodePage";
import { StudentApp } from "./StudentApp";

const code = location.pathname.split("/")[2];
render(code ? <StudentApp code={code} /> : <CodePage />, document.body);
