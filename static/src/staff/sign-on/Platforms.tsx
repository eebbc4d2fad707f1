import { Plus } from "lucide-preact";
import { api } from "../../net/api";
import type { LtiPlatform, LtiSettings, SignOnSetup } from "../../protocol";
import { text } from "../../text/signOnStaff";
import { Badge } from "../../ui/Badge";
import { Check } from "../../ui/Check";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Addresses, listOf, Registered } from "./parts";

const PATH = "/school/lti-platforms";
const words = text.lti;

export function Platforms({ setup, onChange }: { setup: SignOnSetup; onChange: () => void }) {
  const editor = (platform?: LtiPlatform) => (close: () => void) => {
    const was = platform?.settings;
    async function save(value: (name: string) => string) {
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
      await (platform ? api("PUT", `${PATH}/${platform.id}`, body) : api("POST", PATH, body));
      onChange();
    }
    return (
      <FormDialog title={was?.name ?? words.add} action={text.save} onSubmit={save} onClose={close}>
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
      </FormDialog>
    );
  };

  return (
    <section class="card stack">
      <div class="row spread">
        <div>
          <h2>{words.title}</h2>
          <p class="small muted">{words.lead}</p>
        </div>
        <DialogButton icon={Plus} label={words.add}>
          {editor()}
        </DialogButton>
      </div>
      <Addresses
        list={[
          [words.login, setup.lti_login_url],
          [words.launch, setup.lti_launch_url],
          [words.keys, setup.lti_keys_url],
        ]}
      />
      {setup.platforms.length === 0 && <p class="muted">{words.none}</p>}
      {setup.platforms.map((platform) => (
        <Registered
          key={platform.id}
          name={platform.settings.name}
          path={`${PATH}/${platform.id}`}
          removeBody={words.removeBody}
          editor={editor(platform)}
          onChange={onChange}
        >
          <div class="row">
            <Badge>{platform.settings.makes_teachers ? words.open : words.closed}</Badge>
            <span class="small">{platform.settings.site_url}</span>
          </div>
        </Registered>
      ))}
    </section>
  );
}
