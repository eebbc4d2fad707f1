import { api } from "../../net/api";
import type { OidcProvider, OidcRegistration, SignOnSetup } from "../../protocol";
import { text } from "../../text/signOnStaff";
import { Badge, Check, Field } from "../../ui";
import { listOf, Registrations } from "./Registrations";

const words = text.oidc;

function save(value: (name: string) => string, was?: OidcProvider) {
  const body: OidcRegistration = {
    client_secret: value("client_secret") || undefined,
    settings: {
      name: value("name"),
      issuer: value("issuer"),
      client_id: value("client_id"),
      domains: listOf(value("domains")),
      for_staff: Boolean(value("for_staff")),
      for_students: Boolean(value("for_students")),
      trusts_addresses: Boolean(value("trusts_addresses")),
    },
  };
  return was
    ? api("PUT", "/school/oidc-providers/{id}", { id: was.id, body })
    : api("POST", "/school/oidc-providers", { body });
}

const remove = ({ id }: OidcProvider) => api("DELETE", "/school/oidc-providers/{id}", { id });

const fields = ({ settings: was }: Partial<OidcProvider> = {}) => (
  <>
    <Field name="name" label={words.name} defaultValue={was?.name} autocomplete="off" />
    <Field name="issuer" type="url" label={text.issuer} help={words.issuerHelp} defaultValue={was?.issuer} />
    <Field name="client_id" label={text.clientId} defaultValue={was?.client_id} autocomplete="off" />
    <Field
      name="client_secret"
      type="password"
      label={words.secret}
      help={was && words.secretKept}
      required={!was}
      autocomplete="new-password"
    />
    <Field name="domains" label={words.domains} help={words.domainsHelp} defaultValue={was?.domains.join(", ")} />
    <Check name="for_staff" defaultChecked={was?.for_staff ?? true}>
      {words.forStaff}
    </Check>
    <Check name="for_students" defaultChecked={was?.for_students ?? true}>
      {words.forStudents}
    </Check>
    <Check name="trusts_addresses" defaultChecked={was?.trusts_addresses}>
      {words.trusts}
    </Check>
  </>
);

const summary = ({ settings: { domains, for_staff, for_students }, calls }: OidcProvider) => (
  <>
    <div class="row">
      {for_staff && <Badge tone="good">{words.staff}</Badge>}
      {for_students && <Badge tone="good">{words.students}</Badge>}
      {!for_staff && !for_students && <Badge>{words.off}</Badge>}
      <span class="small">{domains.join(", ")}</span>
    </div>
    <p class="small muted">{words.calls(calls)}</p>
  </>
);

export function Providers({ setup, onChange }: { setup: SignOnSetup; onChange: () => void }) {
  const addresses = { [words.redirect]: setup.oidc_redirect_url };
  return <Registrations list={setup.providers} {...{ words, addresses, summary, fields, save, remove, onChange }} />;
}
