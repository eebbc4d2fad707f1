import { useResource } from "../../net/useResource";
import { Loaded } from "../../ui";
import { ROUTES } from "./draft";
import { SettingsForm } from "./SettingsForm";

type Props = { onClose?: () => void } & ({ scope: "school"; id?: never } | { scope: "class" | "lesson"; id: string });

export function Settings({ scope, id = "", onClose }: Props) {
  const level = useResource(ROUTES[scope], { id });
  return <Loaded from={level}>{(initial) => <SettingsForm {...{ scope, id, initial, onClose }} />}</Loaded>;
}
