import type { ComponentChildren, JSX } from 'preact';
import type { Rule } from '../api/types';
import { SourceLink } from '../sources/SourceLink';
import { ruleNote } from './describe';
import { words } from './words';

interface Props {
  rule: Rule;
  title: string;
  details: ComponentChildren;
  /** How it stands at present. */
  state?: ComponentChildren;
  /** Its one button stays beside the text on a phone. */
  isCompact?: boolean;
  /** Its buttons. */
  children: ComponentChildren;
}

export function RuleRow({ rule, title, details, state, isCompact, children }: Props): JSX.Element {
  const [source] = rule.sources;
  const note = ruleNote(rule);
  return (
    <li class={isCompact ? 'unwrapped' : undefined}>
      <div class="grow">
        <p class="cluster">
          <strong>{title}</strong>
          {rule.enabled === false && <span class="badge warning">{words.off}</span>}
        </p>
        <p class="cluster muted small">{details}</p>
        {(source ?? note) && <p class="small">{source ? `“${source.text}”` : note}</p>}
        {state}
        {source && <SourceLink source={source} />}
      </div>
      <div class="cluster">{children}</div>
    </li>
  );
}
