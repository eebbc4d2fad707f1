import { useEffect } from "preact/hooks";
import { apiEvents } from "../net/api";
import { useResource } from "../net/useResource";
import { Loaded } from "../ui";
import { SetupPage } from "./access/SetupPage";
import { SignInPage } from "./access/SignInPage";
import { WelcomePage } from "./access/WelcomePage";
import { SessionContext } from "./session";
import { Shell } from "./Shell";

export function StaffApp() {
  const session = useResource("/session");
  const refresh = session.reload;
  useEffect(() => {
    apiEvents.addEventListener("unauthenticated", refresh);
    return () => apiEvents.removeEventListener("unauthenticated", refresh);
  }, [refresh]);

  return (
    <Loaded from={session}>
      {({ needs_setup, account, school, demo }) => {
        if (needs_setup) return <SetupPage />;
        if (location.pathname === "/welcome") return <WelcomePage />;
        if (!account || !school) return <SignInPage onDone={refresh} />;
        return (
          <SessionContext.Provider value={{ account, school, demo, refresh }}>
            <Shell />
          </SessionContext.Provider>
        );
      }}
    </Loaded>
  );
}
