import type { JSX } from 'preact';
import type { Severity } from '../api/types';
import { severities } from '../i18n/terms';

export const SEVERITY_TONES: Record<Severity, string> = {
  notice: 'info',
  warning: 'warning',
  emergency: 'danger',
};

/** The server leaves out the usual severity. */
export function severityOf({ severity }: { severity?: Severity | null }): Severity {
  return severity ?? 'warning';
}

export function SeverityBadge({ severity }: { severity: Severity }): JSX.Element {
  return <span class={`badge ${SEVERITY_TONES[severity]}`}>{severities.name(severity)}</span>;
}
