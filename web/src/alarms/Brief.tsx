import type { JSX } from 'preact';
import type { Brief as Told } from '../api/types';
import { AnswerText } from '../ask/AnswerText';
import { citedIn } from '../ask/cited';
import { MINUTE } from '../i18n/format';
import { advisoryText } from '../i18n/messages/explain';
import { answerParts } from '../i18n/terms';
import { SourceLink } from '../sources/SourceLink';
import { language } from '../state/preferences';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Card } from '../ui/layout';
import { SeverityBadge } from '../ui/SeverityBadge';
import { Loaded, Notice } from '../ui/states';
import { words } from './words';

export function Brief(): JSX.Element {
  const { api } = useSession();
  const brief = useResource(() => api.brief(language.get()), [language.get()], { refresh: MINUTE });
  return (
    <Card title={words.brief} hint={words.briefHint}>
      <Loaded resource={brief}>
        {({ text, sources, degraded, findings }) => {
          const reply = { answer: advisoryText(text), sources };
          return (
            <>
              <AnswerText reply={reply} cited={citedIn([reply])} />
              {degraded.length > 0 && (
                <Notice tone="warning">
                  {words.degraded(degraded.map(answerParts.name).join(', '))}
                </Notice>
              )}
              {findings.length > 1 && <Findings findings={findings} />}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

/** The text tells of the worst three only. */
function Findings({ findings }: Pick<Told, 'findings'>): JSX.Element {
  return (
    <details>
      <summary>
        {words.findings} ({findings.length})
      </summary>
      <ul class="rows">
        {findings.map(({ severity, text, sources }) => (
          <li>
            <div class="grow">
              {severity ? (
                <SeverityBadge severity={severity} />
              ) : (
                <span class="badge">{words.notJudged}</span>
              )}
              <p>{advisoryText(text)}</p>
              <div class="cluster">
                {citedIn([{ answer: '', sources }]).map(({ source }) => (
                  <SourceLink source={source} />
                ))}
              </div>
            </div>
          </li>
        ))}
      </ul>
    </details>
  );
}
