import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Account, School } from "../protocol";

export interface SignedIn {
  account: Account;
  school: School;
  demo: boolean;
  refresh: () => void;
}

export const SessionContext = createContext<SignedIn | undefined>(undefined);

export function useSession(): SignedIn {
  const session = useContext(SessionContext);
  if (!session) throw new Error("this page needs a signed-in account");
  return session;
}
