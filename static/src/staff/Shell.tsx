import lazy from "preact-iso/lazy";
import { Route, Router, useLocation } from "preact-iso/router";
import { useEffect } from "preact/hooks";
import { text } from "../text/staff";
import { AccountPage } from "./access/AccountPage";
import { AdminNav } from "./admin/AdminNav";
import { ClassesPage } from "./classes/ClassesPage";
import { ClassPage } from "./classes/ClassPage";
import { LessonPage } from "./lesson/LessonPage";
import { NotFoundPage } from "./NotFoundPage";
import { listenForPresentKey } from "./presentKey";
import { ADMIN, TokensPage } from "./sections";
import { useSession } from "./session";
import { TopBar } from "./TopBar";

const StudyPage = lazy(async () => (await import("../studies/admin/StudyPage")).StudyPage);
const QuestionSetsPage = lazy(async () => (await import("./problems/QuestionSetsPage")).QuestionSetsPage);
const PredictionsPage = lazy(async () => (await import("./problems/PredictionsPage")).PredictionsPage);

export function Shell() {
  const admin = useSession().account.role === "admin";
  const current = useLocation().path;
  const inAdmin = admin && ADMIN.some(({ path }) => path === current);
  useEffect(listenForPresentKey, []);
  return (
    <>
      <a class="skip button" href="#content">
        {text.nav.skip}
      </a>
      <TopBar />
      <main id="content" class={inAdmin ? "admin-layout" : undefined}>
        {inAdmin && <AdminNav />}
        <Router>
          <Route path="/" component={ClassesPage} />
          <Route path="/setup" component={ClassesPage} />
          <Route path="/classes/:id" component={ClassPage} />
          <Route path="/lessons/:id" component={LessonPage} />
          <Route path="/questions" component={QuestionSetsPage} />
          <Route path="/predictions" component={PredictionsPage} />
          <Route path="/account" component={AccountPage} />
          <Route path="/account/tokens" component={TokensPage} />
          {ADMIN.map(({ path, page }) => (
            <Route key={path} path={path} component={admin ? page : NotFoundPage} />
          ))}
          <Route path="/school/studies/:id" component={admin ? StudyPage : NotFoundPage} />
          <Route default component={NotFoundPage} />
        </Router>
      </main>
    </>
  );
}
