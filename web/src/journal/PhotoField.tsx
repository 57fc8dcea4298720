import type { JSX } from 'preact';
import { shrinkPhoto } from '../ask/photo';
import { words as askWords } from '../ask/words';
import { useAction } from '../state/useAction';
import { Button, FileButton } from '../ui/Button';
import { Notice } from '../ui/states';
import { words } from './words';

interface Props {
  /** A JPEG data URL. */
  value: string;
  hasStored: boolean;
  onValue: (photo: string) => void;
}

export function PhotoField({ value, hasStored, onValue }: Props): JSX.Element {
  const reading = useAction();
  return (
    <>
      <div class="cluster">
        <FileButton
          icon="camera"
          accept="image/*"
          isBusy={reading.isBusy}
          onFiles={([file]) => reading.run(async () => onValue(await shrinkPhoto(file)))}
        >
          {value || hasStored ? words.replacePhoto : askWords.addPhoto}
        </FileButton>
        {value && (
          <>
            <img class="thumbnail" src={value} alt={askWords.photo} />
            <Button icon="close" label={askWords.removePhoto} onClick={() => onValue('')} />
          </>
        )}
      </div>
      {!!reading.error && (
        <div role="alert">
          <Notice tone="warning">{askWords.badPhoto}</Notice>
        </div>
      )}
    </>
  );
}
