export interface DoctorFinding {
  subject: string;
  level: "fine" | "warning" | "fault";
  text: string;
  fixes?: readonly string[];
  /** A run would go ahead, and tick work that nothing has checked. */
  leavesWorkUnchecked?: boolean;
}
