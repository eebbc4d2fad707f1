import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { stored } from "../../net/stored";
import { useHash } from "../../staff/access/useHash";
import "../../styles/studies.css";
import { text } from "../../text/studies";
import { Form, Heading, Sheet, Submit } from "../../ui";
import { Desk } from "./Desk";

const memory = stored<string>("localStorage", "rater");
const words = text.rater;

/** `/rate`. A rater has no account: their link is spent for a secret that this browser keeps. */
export function RaterApp() {
  const invitation = useHash();
  const [secret, setSecret] = useState(memory.read());

  function remember(token?: string) {
    memory.write(token);
    setSecret(token);
    location.replace("#");
  }

  if (secret && !invitation) return <Desk secret={secret} onLeave={() => remember()} />;
  return (
    <Sheet>
      {invitation ? (
        <Form onSubmit={async () => remember((await api("POST", "/rater", { body: { token: invitation } })).token)}>
          <Heading title={words.invited} />
          <ul class="study-terms stack">
            {words.terms.map((term) => (
              <li key={term}>{term}</li>
            ))}
          </ul>
          <Submit large>{words.accept}</Submit>
        </Form>
      ) : (
        <Heading title={words.noLink.title}>{words.noLink.body}</Heading>
      )}
    </Sheet>
  );
}
