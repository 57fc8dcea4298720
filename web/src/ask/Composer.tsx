import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useStore } from '../state/store';
import { useAction } from '../state/useAction';
import { Button, FileButton } from '../ui/Button';
import { Notice } from '../ui/states';
import { useConversation } from './conversation';
import { shrinkPhoto } from './photo';
import { words } from './words';

const MOST_CHARACTERS = 2000;
/** What Safari reports for the Enter that ends the composing of a syllable. */
const COMPOSING_KEY_CODE = 229;

export function Composer(): JSX.Element {
  const conversation = useConversation();
  const turns = useStore(conversation.turns);
  const [question, setQuestion] = [useStore(conversation.typed), conversation.typed.set];
  const [photo, setPhoto] = [useStore(conversation.photo), conversation.photo.set];
  const reading = useAction();
  const field = useRef<HTMLTextAreaElement>(null);
  const isEmpty = !question.trim() && !photo;

  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = '';
    if (question) field.current.style.height = `${field.current.scrollHeight}px`;
  }, [question]);

  const submit = (event: Event): void => {
    event.preventDefault();
    if (isEmpty || reading.isBusy) return;
    void conversation.ask({ question: question.trim(), photo, zone: conversation.zone.get() });
    setQuestion('');
    setPhoto('');
    // A phone's keyboard would cover the answer.
    if (matchMedia('(pointer: coarse)').matches) field.current?.blur();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const isComposing = event.isComposing || event.keyCode === COMPOSING_KEY_CODE;
    if (event.key === 'Enter' && !event.shiftKey && !isComposing) submit(event);
  };

  return (
    <form class="composer stack tight" onSubmit={submit}>
      {!!reading.error && (
        <div role="alert">
          <Notice tone="warning">{words.badPhoto}</Notice>
        </div>
      )}
      {photo && (
        <div class="cluster">
          <img src={photo} alt={words.photo} />
          <Button icon="close" label={words.removePhoto} onClick={() => setPhoto('')} />
        </div>
      )}
      <div class="composer-box">
        <FileButton
          tone="quiet"
          icon="camera"
          label={words.addPhoto}
          accept="image/*"
          isBusy={reading.isBusy}
          onFiles={([file]) => reading.run(async () => setPhoto(await shrinkPhoto(file)))}
        />
        <textarea
          ref={field}
          rows={1}
          maxLength={MOST_CHARACTERS}
          enterkeyhint="send"
          aria-label={words.question}
          placeholder={turns.length > 0 ? words.followUp : words.placeholder}
          value={question}
          onInput={(event) => setQuestion(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {isEmpty && turns.some((turn) => turn.isPending) ? (
          <Button key="stop" icon="stop" label={words.stop} onClick={() => conversation.stop()} />
        ) : (
          <Button
            key="send"
            type="submit"
            tone="primary"
            icon="send"
            label={words.send}
            disabled={isEmpty}
          />
        )}
      </div>
    </form>
  );
}
