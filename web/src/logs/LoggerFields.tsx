import type { JSX } from 'preact';
import { ID_PATTERN } from '../api/farm';
import { type Option, Select, TextField } from '../ui/fields';
import type { Logger } from './loggers';
import { words } from './words';

/** No id can be this. */
export const NEW_LOGGER = '+';

interface Props {
  loggers: Logger[];
  /** A logger's id, `NEW_LOGGER`, or the empty string while the grower has yet to say. */
  choice: string;
  onChoice: (choice: string) => void;
  name: string;
  onName: (name: string) => void;
  isTaken: boolean;
}

export function LoggerFields(props: Props): JSX.Element {
  const { loggers, choice, onChoice, name, onName, isTaken } = props;
  const options: Option[] = [
    [NEW_LOGGER, words.newLogger],
    ...loggers.map(({ id, isLive }): Option => [id, isLive ? words.liveDevice(id) : id]),
  ];
  if (!choice) options.unshift(['', words.chooseLogger]);
  return (
    <div class="stack tight">
      {loggers.length > 0 && (
        <Select label={words.logger} required options={options} value={choice} onValue={onChoice} />
      )}
      {choice === NEW_LOGGER ? (
        <TextField
          label={words.loggerName}
          hint={isTaken ? words.nameTaken : words.loggerNameHint}
          aria-invalid={isTaken}
          pattern={ID_PATTERN}
          autocapitalize="none"
          required
          value={name}
          onValue={onName}
        />
      ) : (
        <p class="muted small">{choice ? words.replaces(choice) : words.lookalikeHint}</p>
      )}
    </div>
  );
}
