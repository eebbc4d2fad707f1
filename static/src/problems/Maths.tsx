import { useLayoutEffect, useRef } from "preact/hooks";

/** No space just inside the signs and no digit after them, so that "$5 and $6" stays money. */
const BETWEEN_DOLLARS = /\$(?!\s)([^$]*[^\s$])\$(?!\d)/;

function Formula({ tex }: { tex: string }) {
  const holder = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const element = holder.current;
    if (!element) return;
    // What cannot be typeset stays as it was written.
    element.textContent = tex;
    import("./typeset").then(({ typeset }) => typeset(tex, element)).catch(() => (element.textContent = tex));
  }, [tex]);
  return <span ref={holder} />;
}

/** Text in which TeX stands between dollar signs. */
export function Maths({ children }: { children: string }) {
  const parts = children.split(BETWEEN_DOLLARS);
  return <span dir="auto">{parts.map((part, place) => (place % 2 ? <Formula key={place} tex={part} /> : part))}</span>;
}
