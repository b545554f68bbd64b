import type { JSX } from 'preact';
import type { Action, Message } from '../loading/message.js';
import { visible } from '../text/names.js';
import { sentence } from '../text/warnings.js';
import { Button, SignButton } from '../widgets/button.js';

export function MessageBanner(props: { message: Message; onClose(): void }): JSX.Element {
  const { isError, text, actions = [] } = props.message;
  const button = ({ title, run }: Action): JSX.Element => (
    <Button key={title} class="link" onClick={run}>
      {visible(title)}
    </Button>
  );
  return (
    <div
      id="message"
      class={isError ? 'banner is-error' : 'banner'}
      role={isError ? 'alert' : 'status'}
    >
      <span class="grow">
        {sentence(text)}
        {actions.map(button)}
      </span>
      <SignButton sign="×" label="Dismiss" onClick={props.onClose} />
    </div>
  );
}
