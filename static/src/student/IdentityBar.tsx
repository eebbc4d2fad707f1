import type { Identity, Mode } from "../protocol";
import { text } from "../text/student";
import { DialogButton, FormButton } from "../ui";
import { OwnDataDialog } from "./OwnDataDialog";

interface Props {
  identity: Identity;
  mode: Mode;
  onErased: () => void;
  onForget: () => void;
}

export function IdentityBar({ identity, mode, onErased, onForget }: Props) {
  const words = text.data;
  return (
    <div class="identity">
      <p class="small muted truncate">{words.joinedAs(identity.name)}</p>
      <FormButton
        look="quiet"
        label={words.notMe}
        title={words.notMeTitle}
        action={words.notMeAction}
        onSubmit={onForget}
      >
        <p>{words.notMeBody(identity.name)}</p>
      </FormButton>
      <DialogButton look="quiet" label={words.open}>
        {(close) => <OwnDataDialog secret={identity.secret} mode={mode} onErased={onErased} onClose={close} />}
      </DialogButton>
    </div>
  );
}
