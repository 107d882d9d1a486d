// The studio's icons. Each is one stroked SVG path on a grid of 16 by 16.
import type { ComponentProps } from "react";

const PATHS = {
  box: "M8 1.5l6 3v7l-6 3-6-3v-7zM2 4.5l6 3 6-3M8 7.5v7",
  undo: "M5.5 3L2.5 6l3 3M2.5 6h7a3.5 3.5 0 010 7h-3",
  redo: "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 000 7h3",
  contrast: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M10 3v10M12 4.5v7",
  close: "M4 4l8 8M12 4l-8 8",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  panel: "M2 3h12v10H2zM10 3v10",
  plus: "M8 3v10M3 8h10",
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
  jump: "M5 11l6-6M6 5h5v5",
  open: "M4 6l4 4 4-4",
  shut: "M6 4l4 4-4 4",
  lock: "M4 7h8v6.5H4zM5.5 7V5a2.5 2.5 0 015 0v2",
  revert: "M3 3v3.5h3.5M3.2 6.5A5 5 0 113.5 10.5",
  empty: "M8 3a5 5 0 100 10A5 5 0 008 3zM3 13L13 3",
  edit: "M3 13l.5-3L11 2.5 13.5 5 6 12.5z",
  power: "M8 2v6M4.8 4.2a5 5 0 106.4 0",
} as const;

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps extends ComponentProps<"button"> {
  readonly icon: keyof typeof PATHS;
  readonly label: string;
  readonly hint?: string;
}

export function IconButton({ icon, label, hint, ...rest }: ButtonProps) {
  return (
    <button type="button" className="plain" aria-label={label} title={hint ? `${label} (${hint})` : label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
