import { text } from "../../text/staff";
import { Field } from "../../ui";

export function NewPassword({ label = text.password, help = text.passwordHelp }) {
  return <Field name="password" type="password" label={label} help={help} autocomplete="new-password" />;
}
