import { useLayoutEffect, useRef, type ComponentProps } from "react";

/**
 * The browser's box for a date or a time, showing `value`. React would also set the `value` attribute. Firefox then
 * empties the whole box once one part is erased, and the form is sent with no date instead of being stopped.
 */
export function DateBox({ value, ...rest }: ComponentProps<"input"> & { value: string }) {
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (box.current && box.current.value !== value) box.current.value = value;
  });
  return <input {...rest} ref={box} />;
}
