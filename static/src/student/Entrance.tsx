import { useEffect, useState } from "preact/hooks";
import { Arrival } from "./Arrival";
import { CodePage } from "./CodePage";
import { StudentApp } from "./StudentApp";

function fromAddress() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  // A code may come with a space in it, which the address holds as an escape.
  const code = location.pathname.split("/")[2]?.replace(/%../g, "");
  // Whatever a mail program or a keyboard added could not go into a header.
  return { code, secret: key?.replace(/[^\w-]/g, "") };
}

/** By a class's link or code, or by a personal link. */
export function Entrance() {
  const [{ code, secret }, setWay] = useState<{ code?: string; secret?: string }>(fromAddress);
  useEffect(() => {
    const follow = () => setWay(fromAddress());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  if (secret) return <Arrival key={secret} secret={secret} onArrived={(code) => setWay({ code })} />;
  return code ? <StudentApp code={code} onRenewed={(secret) => setWay({ secret })} /> : <CodePage />;
}
