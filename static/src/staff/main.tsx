import { render } from "preact";
import { LocationProvider } from "preact-iso/router";
import "../styles/base.css";
import "../styles/staff.css";
import "../styles/admin.css";
import "../styles/dashboard.css";
import "../styles/tiles.css";
import "../styles/lesson-tools.css";
import "../styles/report.css";
import { StaffApp } from "./StaffApp";

render(
  // Join links lead to the other app, so the browser follows them itself.
  <LocationProvider scope={/^\/(?!join)/}>
    <StaffApp />
  </LocationProvider>,
  document.body,
);
