import { Route, Router } from "preact-iso/router";
import { useEffect } from "preact/hooks";
import { text } from "../text/staff";
import { AccountPage } from "./access/AccountPage";
import { SchoolPage } from "./admin/SchoolPage";
import { TeachersPage } from "./admin/TeachersPage";
import { ClassesPage } from "./classes/ClassesPage";
import { ClassPage } from "./classes/ClassPage";
import { LessonPage } from "./lesson/LessonPage";
import { NotFoundPage } from "./NotFoundPage";
import { listenForPresentKey } from "./presenting";
import { useSession } from "./session";
import { TopBar } from "./TopBar";

export function Shell() {
  const admin = useSession().account.role === "admin";
  useEffect(listenForPresentKey, []);
  return (
    <>
      <a class="skip button" href="#content">
        {text.nav.skip}
      </a>
      <TopBar />
      <main id="content">
        <Router>
          <Route path="/" component={ClassesPage} />
          <Route path="/setup" component={ClassesPage} />
          <Route path="/classes/:id" component={ClassPage} />
          <Route path="/lessons/:id" component={LessonPage} />
          <Route path="/account" component={AccountPage} />
          <Route path="/school" component={admin ? SchoolPage : NotFoundPage} />
          <Route path="/teachers" component={admin ? TeachersPage : NotFoundPage} />
          <Route default component={NotFoundPage} />
        </Router>
      </main>
    </>
  );
}
