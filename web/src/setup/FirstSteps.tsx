import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Zone } from '../api/types';
import { glance } from '../devices/devices';
import { words as zoneWords } from '../greenhouse/words';
import { ZoneForm } from '../greenhouse/ZoneForm';
import { zoneName } from '../greenhouse/zones';
import { dotted } from '../i18n/format';
import { DropZone } from '../library/DropZone';
import { TakenNames } from '../library/TakenNames';
import { UploadList } from '../library/UploadList';
import { NotifyDevice } from '../recipients/NotifyDevice';
import { RecipientForm } from '../recipients/RecipientForm';
import { words as recipientWords } from '../recipients/words';
import { href } from '../state/route';
import { Button } from '../ui/Button';
import type { Progress } from './progress';
import { SensorDialog } from './SensorDialog';
import { Step } from './Step';
import { words } from './words';

const STEPS = ['house', 'manuals', 'sensor', 'phone'] as const;
type StepName = (typeof STEPS)[number];

interface Props {
  zones: Zone[];
  progress: Progress;
}

/** It is told from what the farm has, so a step that was taken anywhere else counts too. */
export function stepsLeft({ zones, progress }: Props): StepName[] {
  const counts = {
    house: zones.length,
    manuals: progress.documents.searchable,
    sensor: progress.sensors.length,
    phone: progress.recipients.length,
  };
  return STEPS.filter((step) => counts[step] === 0);
}

export function FirstSteps({ zones, progress }: Props): JSX.Element {
  const { documents, sensors, recipients } = progress;
  const [dialog, setDialog] = useState<StepName>();
  const left = stepsLeft({ zones, progress });
  const close = (): void => setDialog(undefined);
  const step = (
    name: StepName,
    added: string,
    ...children: (JSX.Element | false)[]
  ): JSX.Element => (
    <Step
      number={STEPS.indexOf(name) + 1}
      title={words[name]}
      text={added || words[`${name}Hint`]}
      isDone={!left.includes(name)}
      isNext={left[0] === name}
    >
      {children}
    </Step>
  );
  const opener = (name: StepName, label: string): JSX.Element => (
    <div class="cluster">
      <Button
        tone={left[0] === name ? 'primary' : 'plain'}
        disabled={name === 'sensor' && zones.length === 0}
        onClick={() => setDialog(name)}
      >
        {label}
      </Button>
    </div>
  );
  const reading = documents.queued + documents.processing;
  const manuals = dotted(
    documents.searchable > 0 && words.searchable(documents.searchable),
    reading > 0 && words.beingRead(reading),
  );
  const heard = sensors[0] ? `${sensors[0].id}: ${glance(sensors[0])}` : '';
  return (
    <>
      <ol class="rows steps">
        {step('house', zones.map(zoneName).join(', '), opener('house', zoneWords.addZone))}
        {step(
          'manuals',
          manuals,
          left.includes('manuals') && <DropZone />,
          <TakenNames />,
          <UploadList />,
          documents.failed > 0 && <a href={href('library')}>{words.failed(documents.failed)}</a>,
        )}
        {step('sensor', heard, opener('sensor', words.connectSensor))}
        {step(
          'phone',
          recipients.map(({ id }) => id).join(', '),
          opener('phone', recipientWords.add),
          recipients.length > 0 ? (
            <a href={href('alarms')}>{words.testIt}</a>
          ) : (
            <NotifyDevice all={recipients} onSaved={close} />
          ),
        )}
      </ol>
      {dialog === 'house' && <ZoneForm takenIds={zones.map(({ id }) => id)} onClose={close} />}
      {dialog === 'sensor' && <SensorDialog zones={zones} onClose={close} />}
      {dialog === 'phone' && (
        <RecipientForm all={recipients} zones={zones} onChange={close} onClose={close} />
      )}
    </>
  );
}
