import { useCallback, useEffect, useState } from "preact/hooks";
import { api, Refusal } from "../../net/api";
import type { LabelScheme, LessonId, LivePrompt, PromptAnswer } from "../../protocol";
import { text } from "../../text/studies";
import { Heading, Loaded } from "../../ui";
import { Observation } from "./Observation";

interface Props {
  scheme: LabelScheme;
  lesson: LessonId;
  secret: string;
}

export function LiveTask({ scheme, lesson, secret }: Props) {
  const [state, setState] = useState<{ data?: LivePrompt; error?: Refusal }>({});
  const next = useCallback(() => {
    api("POST", "/rater/prompts", { body: { lesson }, secret }).then(
      (data) => setState({ data }),
      (cause: unknown) => setState({ error: Refusal.from(cause) }),
    );
  }, [lesson, secret]);
  useEffect(next, [next]);

  const save = (id: string, labels: PromptAnswer["labels"]) =>
    api("PUT", "/rater/prompts/{id}", { id, body: { scheme: scheme.key, labels }, secret }).then(next);

  return (
    <>
      <Heading title={scheme.title}>{text.rater.nothingRecorded}</Heading>
      <Loaded from={{ ...state, reload: next }}>
        {(prompt) => (
          <Observation
            key={prompt.id}
            prompt={prompt}
            scheme={scheme}
            onSave={(labels) => save(prompt.id, labels)}
            onSkip={next}
          />
        )}
      </Loaded>
    </>
  );
}
