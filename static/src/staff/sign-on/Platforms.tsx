import { api } from "../../net/api";
import type { LtiPlatform, LtiSettings, SignOnSetup } from "../../protocol";
import { text } from "../../text/signOnStaff";
import { Badge, Check, Field } from "../../ui";
import { listOf, Registrations } from "./Registrations";

const words = text.lti;

function save(value: (name: string) => string, was?: LtiPlatform) {
  const body: LtiSettings = {
    name: value("name"),
    issuer: value("issuer"),
    client_id: value("client_id"),
    deployments: listOf(value("deployments")),
    authorization_url: value("authorization_url"),
    token_url: value("token_url"),
    keys_url: value("keys_url"),
    site_url: value("site_url"),
    makes_teachers: Boolean(value("makes_teachers")),
  };
  return was
    ? api("PUT", "/school/lti-platforms/{id}", { id: was.id, body })
    : api("POST", "/school/lti-platforms", { body });
}

const remove = ({ id }: LtiPlatform) => api("DELETE", "/school/lti-platforms/{id}", { id });

const fields = ({ settings: was }: Partial<LtiPlatform> = {}) => (
  <>
    <Field name="name" label={words.name} defaultValue={was?.name} autocomplete="off" />
    <Field name="site_url" type="url" label={words.site} help={words.siteHelp} defaultValue={was?.site_url} />
    <Field name="issuer" label={text.issuer} defaultValue={was?.issuer} readOnly={Boolean(was)} />
    <Field name="client_id" label={text.clientId} defaultValue={was?.client_id} autocomplete="off" />
    <Field
      name="deployments"
      label={words.deployments}
      help={words.deploymentsHelp}
      defaultValue={was?.deployments.join(", ")}
    />
    <Field name="authorization_url" type="url" label={words.authorization} defaultValue={was?.authorization_url} />
    <Field name="token_url" type="url" label={words.token} defaultValue={was?.token_url} />
    <Field name="keys_url" type="url" label={words.platformKeys} defaultValue={was?.keys_url} />
    <Check name="makes_teachers" defaultChecked={was?.makes_teachers}>
      {words.makesTeachers}
    </Check>
  </>
);

const summary = ({ settings }: LtiPlatform) => (
  <div class="row">
    <Badge>{settings.makes_teachers ? words.open : words.closed}</Badge>
    <span class="small">{settings.site_url}</span>
  </div>
);

export function Platforms({ setup, onChange }: { setup: SignOnSetup; onChange: () => void }) {
  const addresses = {
    [words.login]: setup.lti_login_url,
    [words.launch]: setup.lti_launch_url,
    [words.keys]: setup.lti_keys_url,
  };
  return <Registrations list={setup.platforms} {...{ words, addresses, summary, fields, save, remove, onChange }} />;
}
