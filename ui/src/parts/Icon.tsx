import type { ButtonHTMLAttributes } from "react";

const RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z";

const PATHS = {
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  up: "M3.5 10 8 5.5l4.5 4.5",
  down: "M3.5 6 8 10.5 12.5 6",
  close: "m4 4 8 8m0-8-8 8",
  check: "m3 8.5 3.5 3.5L13 4.5",
  dash: "M4 8h8",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zm3.3 7.8L14 14",
  copy: "M5.5 5.5h8v8h-8zm5-3h-8v8",
  fold: "m5 2.5 3 3 3-3m-6 11 3-3 3 3",
  unfold: "m5 5.5 3-3 3 3m-6 5 3 3 3-3",
  theme: `${RING}M8 2v12m0-9.5h4.5M8 7h6M8 9.5h5.5M8 12h4`,
  keyboard: "M1.5 4h13v8h-13zM4 6.5h.1m2.5 0h.1m2.6 0h.1m2.6 0h.1M5 9.5h6",
  trash: "M3 4.5h10M6 4.5v-2h4v2m-5.5 0 .5 9h6l.5-9",
  edit: "m2.5 13.5.8-3.3 7.5-7.5 2.5 2.5-7.5 7.5zM9.3 4.2l2.5 2.5",
  command: "m3 4.5 3.5 3.5L3 11.5m5.5.5H13",
  call: "M8 6.2a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6z",
  prose: "M3 4.5h10M3 8h10M3 11.5h6",
  told: "M2 8h8M7 4.5 10.5 8 7 11.5M13.5 3v10",
  reply: "M6 3 2.5 6.5 6 10M3 6.5h7a3.2 3.2 0 0 1 0 6.5H8",
  error: `${RING}M6 6l4 4m0-4-4 4`,
  warning: "M8 2.2 14.3 13.5H1.7zM8 6.5v3m0 1.9v.1",
  note: `${RING}M8 7.5V11m0-5.9V5`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

type Props = { icon: IconName; label: string } & ButtonHTMLAttributes<HTMLButtonElement>;

export function IconButton({ icon, label, ...button }: Props) {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...button}>
      <Icon name={icon} />
    </button>
  );
}
