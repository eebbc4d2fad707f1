export function Owl() {
  return (
    <svg class="owl" viewBox="0 0 120 110" aria-hidden>
      <ellipse class="wing" cx="28" cy="68" rx="10" ry="22" fill="#0b5f58" />
      <ellipse class="wing waving" cx="92" cy="68" rx="10" ry="22" fill="#0b5f58" />
      <path d="M30 10l16 12h28l16-12v56a30 34 0 0 1-60 0z" fill="#14998e" />
      <ellipse cx="60" cy="78" rx="18" ry="18" fill="#c9eee8" />
      <circle cx="47" cy="42" r="12" fill="#fff" />
      <circle cx="73" cy="42" r="12" fill="#fff" />
      <g class="eyes" fill="#17211f">
        <circle cx="48" cy="43" r="5" />
        <circle cx="72" cy="43" r="5" />
      </g>
      <path d="M55 52h10l-5 9zM46 98h10v6H46zM64 98h10v6H64z" fill="#e8a33d" />
    </svg>
  );
}
