import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Reply, Zone } from '../api/types';
import { chartable } from '../chart/results';
import { ResultsChart } from '../chart/ResultsChart';
import { common } from '../i18n/common';
import { dateTime } from '../i18n/format';
import { answerParts } from '../i18n/terms';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Failure, Loading, Notice } from '../ui/states';
import { toast } from '../ui/toasts';
import { MissingVoice, ReadAloud } from '../voice/ReadAloud';
import { AnswerText } from './AnswerText';
import { citedIn } from './cited';
import { useConversation } from './conversation';
import { Emergency } from './Emergency';
import { EntryChoice } from './EntryChoice';
import { Explanation } from './Explanation';
import { Grounds } from './Grounds';
import { NotSure } from './NotSure';
import type { Turn } from './turn';
import { words } from './words';

interface Props {
  turn: Turn;
  zones: Zone[];
}

/** One question and what came of it. */
export function Exchange({ turn, zones }: Props): JSX.Element {
  const conversation = useConversation();
  const reply = turn.final ?? turn.quoted;
  const photo = turn.photo || turn.thumbnail;
  const retry = (): void => void conversation.retry(turn);
  return (
    <article class="exchange">
      <div class="question">
        {photo && <img src={photo} alt={words.photo} />}
        <h2 class={turn.question ? undefined : 'visually-hidden'}>
          {turn.question || words.photo}
        </h2>
        <time class="muted small">{dateTime(turn.time)}</time>
      </div>
      {reply?.emergency && (
        <Emergency reply={reply}>
          {reply.speech && <ReadAloud id={turn.id} speech={reply.speech} />}
        </Emergency>
      )}
      {reply && !reply.emergency && <Answer turn={turn} reply={reply} zones={zones} />}
      <MissingVoice id={turn.id} />
      {!reply && turn.isPending && (
        <div class="card">
          <Loading label={words.searching} />
        </div>
      )}
      {!reply && !turn.isPending && !turn.error && (
        <div class="cluster">
          <p class="muted">{words.stopped}</p>
          {/* The history keeps too little of a photo to ask with it again. */}
          {(turn.photo || !turn.thumbnail) && <Button onClick={retry}>{common.retry}</Button>}
        </div>
      )}
      <Failure error={turn.error} onRetry={retry} />
    </article>
  );
}

function origin({ entry, readings, results, sources }: Reply): string {
  if (entry) return words.readBack;
  if (readings.length > 0 || results?.length) return words.measured;
  return sources.length > 0 ? words.quoted : words.recorded;
}

function Answer({ turn, reply, zones }: Props & { reply: Reply }): JSX.Element {
  const conversation = useConversation();
  const [explains, setExplains] = useState(false);
  const rating = useAction();
  const worded = reply.answered && reply.mode === 'llm' ? reply : undefined;
  const quoted = [worded ? turn.quoted : reply].find((one) => one?.answered || one?.entry);
  // Only an answer is worded, so its first words overrule an earlier reply that was not sure.
  const isWording = turn.isPending && !turn.final && turn.streamed !== '';
  const isUnanswered = !reply.answered && !reply.entry && reply.closest.length === 0;
  const cited = citedIn([quoted, worded].filter((one) => one !== undefined));
  const rate = (isHelpful: boolean): void =>
    rating.run(() => conversation.rate(turn, reply, isHelpful).then(() => toast(words.thanks)));

  return (
    <div class="card stack answer">
      {reply.understood_as && (
        <p class="muted small">
          {words.understoodAs}: {reply.understood_as.join(' / ')}
        </p>
      )}
      {quoted && (
        <div class="stack tight">
          <h3 class="eyebrow">{origin(quoted)}</h3>
          <AnswerText reply={quoted} cited={cited} />
        </div>
      )}
      {isUnanswered && !isWording && (
        <div class="stack tight">
          <h3 class="eyebrow unanswered">{words.unanswered}</h3>
          <AnswerText reply={reply} cited={cited} />
          <p class="muted">{words.unansweredHint}</p>
        </div>
      )}
      {(worded ?? isWording) && (
        <div class="worded stack tight">
          <h3 class="eyebrow">{words.worded}</h3>
          {/* The marks in a delta refer to sources that only the final reply brings. */}
          {worded ? (
            <AnswerText reply={worded} cited={cited} />
          ) : (
            <p class="prose">{turn.streamed.replace(/\s*\[\d+\]/g, '')}</p>
          )}
        </div>
      )}
      {turn.isPending && !turn.final && (
        <Loading label={reply.answered || isWording ? words.writing : words.searching} />
      )}
      {reply.degraded.length > 0 && (
        <Notice tone="warning">
          {words.degraded(reply.degraded.map(answerParts.name).join(', '))}
        </Notice>
      )}
      {chartable(reply.results ?? []).map((results) => (
        <ResultsChart results={results} zones={zones} />
      ))}
      {reply.entry && <EntryChoice turn={turn} />}
      <Grounds cited={cited} readings={reply.readings} zones={zones} />
      {reply.closest.length > 0 && !isWording && <NotSure reply={reply} />}
      {reply.answered && reply.still_reading > 0 && (
        <p class="muted small">{words.stillReading(reply.still_reading)}</p>
      )}
      <div class="answer-tools">
        {reply.explanation && (
          <Button
            tone="quiet"
            icon="info"
            aria-expanded={explains}
            onClick={() => setExplains(!explains)}
          >
            {words.why}
          </Button>
        )}
        <span class="grow" />
        {reply.speech && !turn.isPending && <ReadAloud id={turn.id} speech={reply.speech} />}
        {turn.question && !turn.isPending && (
          <>
            <Button
              tone="quiet"
              icon="thumbUp"
              label={words.helpful}
              aria-pressed={turn.isHelpful === true}
              onClick={() => rate(true)}
            />
            <Button
              tone="quiet"
              icon="thumbDown"
              label={words.unhelpful}
              aria-pressed={turn.isHelpful === false}
              onClick={() => rate(false)}
            />
          </>
        )}
      </div>
      <Failure error={rating.error} />
      {explains && reply.explanation && (
        <Explanation cited={cited} timings={reply.explanation.timings_ms} />
      )}
    </div>
  );
}
