import type { ReactNode } from "react";
import "./charts.css";

export type Point = { label: string; value: number };

type ChartProps = {
  title: string;
  points: Point[];
  /** The headings of the table that holds the same figures, such as "Day" and "Messages". */
  labelHeading: string;
  valueHeading: string;
  format?: (value: number) => string;
};

const formatNumber = (value: number, options: Intl.NumberFormatOptions = { maximumFractionDigits: 4 }) =>
  value.toLocaleString(document.documentElement.lang, options);

/** Upright bars, for a series such as days. */
export function BarChart(props: ChartProps) {
  const top = axisTop(props.points);
  return (
    <Plot {...props} top={top}>
      {(point) => <span className="chart-bar" style={{ height: percent(point.value, top) }} />}
    </Plot>
  );
}

/** Points are evenly spaced. */
export function LineChart(props: ChartProps) {
  const { points } = props;
  const top = axisTop(points);
  const line = (
    <svg className="chart-line" viewBox={`0 0 ${points.length} 1`} preserveAspectRatio="none" aria-hidden="true">
      <polyline points={points.map(({ value }, index) => `${index + 0.5},${1 - value / top}`).join(" ")} />
    </svg>
  );
  return (
    <Plot {...props} top={top} behind={line}>
      {(point) => <span className="chart-dot" style={{ bottom: percent(point.value, top) }} />}
    </Plot>
  );
}

/** Level bars with their names and figures beside them, for a few named things. */
export function RankedBars({ title, points, format = formatNumber }: Pick<ChartProps, "title" | "points" | "format">) {
  const top = Math.max(0, ...points.map((point) => point.value)) || 1;
  return (
    <figure className="chart">
      <figcaption>{title}</figcaption>
      <ol className="chart-ranks">
        {points.map((point, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two points may share a label
          <li key={index}>
            <span className="clip" title={point.label}>
              {point.label}
            </span>
            <span className="chart-figure">{format(point.value)}</span>
            <span className="chart-bar" style={{ width: percent(point.value, top) }} />
          </li>
        ))}
      </ol>
    </figure>
  );
}

type PlotProps = ChartProps & { top: number; behind?: ReactNode; children: (point: Point) => ReactNode };

function Plot({ top, behind, children, ...chart }: PlotProps) {
  const { title, points, format = formatNumber } = chart;
  const marks = new Set([0, Math.floor((points.length - 1) / 2), points.length - 1]);
  return (
    <figure className="chart">
      <figcaption>{title}</figcaption>
      <div className="chart-frame" role="img" aria-label={title}>
        <div className="chart-values">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{formatNumber(value, { notation: "compact", maximumSignificantDigits: 3 })}</span>
          ))}
        </div>
        <div className="chart-plot">
          {behind}
          {points.map((point, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two points may share a label
            <div key={index} className="chart-slot">
              {children(point)}
              <span className={`chart-tip ${index < points.length / 2 ? "" : "late"}`}>
                {point.label} <strong>{format(point.value)}</strong>
              </span>
            </div>
          ))}
        </div>
        <div className="chart-labels">
          {[...marks].map((index) => (
            <span key={index}>{points[index]?.label}</span>
          ))}
        </div>
      </div>
      <Figures {...chart} />
    </figure>
  );
}

function Figures({ points, labelHeading, valueHeading, format = formatNumber }: ChartProps) {
  return (
    <details className="table">
      <summary className="hint">{gettext("Show the figures")}</summary>
      <table>
        <thead>
          <tr>
            <th>{labelHeading}</th>
            <th className="number">{valueHeading}</th>
          </tr>
        </thead>
        <tbody>
          {points.map((point, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two points may share a label
            <tr key={index}>
              <td>{point.label}</td>
              <td className="number">{format(point.value)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

const percent = (value: number, top: number) => `${(100 * value) / top}%`;

/** The first round number that holds every point, and whose half is round too. */
function axisTop(points: Point[]) {
  const highest = Math.max(0, ...points.map((point) => point.value));
  if (highest === 0 || highest === 1) return 2;
  const unit = 10 ** Math.floor(Math.log10(highest));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= highest) ?? 10);
}
