import type { ButtonHTMLAttributes, JSX } from 'preact';

export function Button(props: ButtonHTMLAttributes<HTMLButtonElement>): JSX.Element {
  return <button class="button" {...props} type="button" />;
}

/** For a button whose face is a sign. */
export function SignButton(props: { sign: string; label: string; onClick(): void }): JSX.Element {
  return (
    <Button
      class="button sign"
      aria-label={props.label}
      title={props.label}
      onClick={props.onClick}
    >
      {props.sign}
    </Button>
  );
}
