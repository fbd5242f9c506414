import type { PlacedFindings, PlacedProblem } from "./types";

export function PlacedProblems({ problems, warnings }: PlacedFindings) {
  const line = (tone: string) => (problem: PlacedProblem, index: number) => (
    <p key={tone + index} className={`notice ${tone}`}>
      {problem.place && <strong className="problem-place">{problem.place}</strong>}
      {problem.message}
    </p>
  );
  return [...problems.map(line("error")), ...warnings.map(line("warning"))];
}
