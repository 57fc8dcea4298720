import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useStore } from '../state/store';
import { useAction } from '../state/useAction';
import { Button, FileButton } from '../ui/Button';
import { Notice } from '../ui/states';
import { Microphone, MicrophoneState } from '../voice/Microphone';
import { hush, speak } from '../voice/speaker';
import { useDictation } from '../voice/useDictation';
import { useConversation } from './conversation';
import { shrinkPhoto } from './photo';
import type { Turn } from './turn';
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
  const isQuiet = useRef(true);
  const isEmpty = !question.trim() && !photo;

  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = '';
    if (question) field.current.style.height = `${field.current.scrollHeight}px`;
  }, [question]);

  const ask = (text: string): Promise<Turn | undefined> => {
    const draft = {
      question: text,
      photo: conversation.photo.get(),
      zone: conversation.zone.get(),
    };
    hush();
    setPhoto('');
    return conversation.ask(draft);
  };
  const askAloud = async (text: string): Promise<void> => {
    const turn = await ask(text);
    // Not once the view has been left, nor into the microphone.
    if (turn?.final?.speech && field.current && isQuiet.current) speak(turn.id, turn.final.speech);
  };
  const dictation = useDictation((text) => void askAloud(text));
  isQuiet.current = dictation.state.step === 'idle';

  const submit = (event: Event): void => {
    event.preventDefault();
    if (isEmpty || reading.isBusy) return;
    dictation.cancel();
    void ask(question.trim());
    setQuestion('');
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
      <MicrophoneState dictation={dictation} />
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
        <Microphone dictation={dictation} />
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
