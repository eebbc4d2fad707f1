import { useResource } from "../../net/useResource";
import type { SettingsLevel } from "../../protocol";
import { Loaded } from "../../ui/Loaded";
import type { Scope } from "./draft";
import { SettingsForm } from "./SettingsForm";

interface Props {
  scope: Scope;
  path: string;
  onClose?: () => void;
}

export function Settings(props: Props) {
  const level = useResource<SettingsLevel>(props.path);
  return <Loaded from={level}>{(loaded) => <SettingsForm {...props} initial={loaded} />}</Loaded>;
}
