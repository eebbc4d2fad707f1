import temml from "temml";
import "temml/dist/Temml-Local.css";

/** It builds MathML nodes, not markup, so it needs no inline styles. Links and images in TeX are refused. */
export function typeset(tex: string, into: HTMLElement) {
  temml.render(tex, into, { throwOnError: true, trust: false, maxSize: [10, 200] });
}
