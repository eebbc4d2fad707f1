import { render } from "preact";
import "../styles/base.css";
import { fields } from "./flow";
import { OwnTab } from "./OwnTab";
import { SignOnPage } from "./SignOnPage";

// A frame may be denied storage, cookies and the camera. A tab of our own has all three.
const framed = window.top !== window;
render(framed ? <OwnTab href={`${location.pathname}?${fields.toString()}`} /> : <SignOnPage />, document.body);
