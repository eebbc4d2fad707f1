import { Plus } from "lucide-preact";
import { api } from "../../net/api";
import type { OidcProvider, OidcRegistration, SignOnSetup } from "../../protocol";
import { text } from "../../text/signOnStaff";
import { Badge } from "../../ui/Badge";
import { Check } from "../../ui/Check";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Addresses, listOf, Registered } from "./parts";

const PATH = "/school/oidc-providers";
const words = text.oidc;

export function Providers({ setup, onChange }: { setup: SignOnSetup; onChange: () => void }) {
  const editor = (provider?: OidcProvider) => (close: () => void) => {
    const was = provider?.settings;
    async function save(value: (name: string) => string) {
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
      await (provider ? api("PUT", `${PATH}/${provider.id}`, body) : api("POST", PATH, body));
      onChange();
    }
    return (
      <FormDialog title={was?.name ?? words.add} action={text.save} onSubmit={save} onClose={close}>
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
      <Addresses list={[[words.redirect, setup.oidc_redirect_url]]} />
      {setup.providers.length === 0 && <p class="muted">{words.none}</p>}
      {setup.providers.map((provider) => {
        const { name, domains, for_staff, for_students } = provider.settings;
        return (
          <Registered
            key={provider.id}
            name={name}
            path={`${PATH}/${provider.id}`}
            removeBody={words.removeBody}
            editor={editor(provider)}
            onChange={onChange}
          >
            <div class="row">
              {for_staff && <Badge tone="good">{words.staff}</Badge>}
              {for_students && <Badge tone="good">{words.students}</Badge>}
              {!for_staff && !for_students && <Badge>{words.off}</Badge>}
              <span class="small">{domains.join(", ")}</span>
            </div>
            <p class="small muted">{words.calls(provider.calls)}</p>
          </Registered>
        );
      })}
    </section>
  );
}
