import { useMemo } from "preact/hooks";
import { encode } from "uqr";

interface Props {
  value: string;
  /** What a screen reader says of it. */
  label: string;
  /** In CSS pixels. It shrinks to fit. */
  size?: number;
}

/** Black on white in either theme, because not every camera reads the inverse. */
export function QrCode({ value, label, size = 192 }: Props) {
  const { side, path } = useMemo(() => {
    const { size: side, data } = encode(value, { ecc: "M", border: 4 });
    return { side, path: data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("") };
  }, [value]);
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${side} ${side}`}
      width={size}
      shape-rendering="crispEdges"
      style={{ flex: "none", maxWidth: "100%", borderRadius: "var(--radius-small)" }}
    >
      <rect width={side} height={side} fill="#fff" />
      <path d={path} fill="#000" />
    </svg>
  );
}
