import { useResource } from "../../net/useResource";
import { text } from "../../text/questions";

export function OwnProblems({ secret }: { secret: string }) {
  const outcomes = useResource("/me/problems", { secret }).data?.outcomes;
  const total = outcomes ? Object.values(outcomes).reduce((sum, amount) => sum + amount) : 0;
  return outcomes && total > 0 ? <p>{text.own(total, outcomes.SKIP, outcomes.GUESS, outcomes.GIVEUP)}</p> : null;
}
