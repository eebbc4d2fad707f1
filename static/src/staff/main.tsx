import { render } from "preact";
import { LocationProvider } from "preact-iso/router";
import "../styles/base.css";
import "../styles/staff.css";
import "../styles/admin.css";
import "../styles/roster.css";
import "../styles/dashboard.css";
import "../styles/tiles.css";
import "../styles/lesson-tools.css";
import "../styles/report.css";
import { StaffApp } from "./StaffApp";

if (location.pathname === "/rate") {
  // A rater has no account, and gets none of the staff's pages.
  void import("../studies/rater/RaterApp").then(({ RaterApp }) => render(<RaterApp />, document.body));
} else {
  render(
    // Join links lead to the other app, so the browser follows them itself.
    <LocationProvider scope={/^\/(?!join)/}>
      <StaffApp />
    </LocationProvider>,
    document.body,
  );
}
