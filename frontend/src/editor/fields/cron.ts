// The schedules that can be picked in words, and the five cron fields that each is stored as.
import { fill } from "../../shared/text";

export type Repeat = "hourly" | "daily" | "weekdays" | "weekly" | "monthly";
/** `weekdays` count from Monday as 1, and `day` is a day of the month, or "L" for its last. */
export type Plan = { repeat: Repeat; hour: number; minute: number; weekdays: number[]; day: string };

export const FIRST_PLAN: Plan = { repeat: "daily", hour: 9, minute: 0, weekdays: [1], day: "1" };
export const WEEK = [1, 2, 3, 4, 5, 6, 7];
const MONDAY_TO_FRIDAY = "1,2,3,4,5";
const IN_WORDS = /^([0-5]?\d) (\*|[01]?\d|2[0-3]) (\*|L|[1-9]|[12]\d|3[01]) \* (\*|1-5|[0-7](?:,[0-7])*)$/;

export function planOf(cron: string): Plan | undefined {
  const [, minute, hour, day = "", days = ""] = IN_WORDS.exec(cron) ?? [];
  if (!minute || (day !== "*" && days !== "*")) return undefined;
  if (hour === "*") return day === days ? { ...FIRST_PLAN, repeat: "hourly", minute: Number(minute) } : undefined;
  const at = { ...FIRST_PLAN, hour: Number(hour), minute: Number(minute) };
  if (day !== "*") return { ...at, repeat: "monthly", day };
  if (days === "*") return at;
  const listed = (days === "1-5" ? MONDAY_TO_FRIDAY : days).split(",").map((each) => Number(each) || 7);
  const weekdays = WEEK.filter((each) => listed.includes(each));
  return { ...at, repeat: weekdays.join() === MONDAY_TO_FRIDAY ? "weekdays" : "weekly", weekdays };
}

export function cronOf({ repeat, hour, minute, weekdays, day }: Plan): string {
  const rest = {
    hourly: "* * * *",
    daily: `${hour} * * *`,
    weekdays: `${hour} * * ${MONDAY_TO_FRIDAY}`,
    weekly: `${hour} * * ${weekdays.join()}`,
    monthly: `${hour} ${day} * *`,
  };
  return `${minute} ${rest[repeat]}`;
}

export const timeOf = ({ hour, minute }: Plan) => [hour, minute].map((each) => String(each).padStart(2, "0")).join(":");

/** 1 January 2024 was a Monday. */
export const weekdayName = (day: number) =>
  new Date(2024, 0, day).toLocaleDateString(document.documentElement.lang, { weekday: "short" });

export function cronInWords(cron: string): string {
  const plan = planOf(cron);
  if (!plan) return cron;
  const words = {
    hourly: gettext("Hourly at minute %(minute)s"),
    daily: gettext("Every day at %(time)s"),
    weekdays: gettext("Weekdays at %(time)s"),
    weekly: gettext("%(days)s at %(time)s"),
    monthly: plan.day === "L" ? gettext("Month's last day at %(time)s") : gettext("Monthly, day %(day)s at %(time)s"),
  };
  return fill(words[plan.repeat], { ...plan, time: timeOf(plan), days: plan.weekdays.map(weekdayName).join(", ") });
}
