;;; Wakes CafeOBJ's dormant `tram` command, and has `tram --cafeobj-backend` do its work.
;;; Load it with: lisp (load "PREFIX/share/tram/tram.lisp")
;;; It is for CafeOBJ 1.6 under SBCL. docs/embedding.md has the protocol.
(in-package :chaos)

(defmacro tram-wrap (name (original &rest parameters) &body body)
  "Puts BODY in place of the function NAME, which it knows as ORIGINAL. Loading this file again does no harm."
  `(progn (sb-int:unencapsulate ',name :tram)
          (sb-int:encapsulate ',name :tram (lambda (,original ,@parameters)
                                             (declare (ignorable ,original))
                                             ,@body))))

;;; The command, and the process behind it.

(defun tram-parse-command (words)
  (parse-tram-command (rest words)))

(setf (gethash "tram" *cafeobj-top-commands*)
      (make-comde :key "tram" :type :top :category :rewrite :parser 'tram-parse-command :evaluator 'eval-ast))

(defparameter *tram-installed*
  (probe-file (merge-pathnames "../../bin/tram" (make-pathname :name nil :type nil :defaults *load-truename*))))

(defun tram-program ()
  (or (sb-ext:posix-getenv "TRAM")
      (and *tram-installed* (sb-ext:native-namestring *tram-installed*))
      "tram"))

(tram-wrap run-tram-process (original)
  (let* ((options (remove "" (parse-with-delimiter (or (sb-ext:posix-getenv "TRAM_OPTIONS") "") #\Space) :test #'equal))
         (process (sb-ext:run-program (tram-program) (cons "--cafeobj-backend" options)
                                      :search t :wait nil :input :stream :output :stream :error t
                                      :external-format :utf-8)))
    (setf *tram-process* (cons (sb-ext:process-output process) (sb-ext:process-input process)))))

;;; A module is sent anew each time, since a passage may have added to it.

(defun tram-with-export (module action)
  (compile-module module)
  (with-in-module (module)
    (let ((*rwl-nat-star-sort* (or (find-sort-in module '|NzNat*|) *rwl-nat-star-sort*)))
      (chaos->trs module)
      (setf *tram-last-module* nil)
      (funcall action))))

(tram-wrap tram-compile-chaos-module (original &optional all (module (get-context-module)) debug)
  (tram-with-export module (lambda () (funcall original all module debug))))

(defvar *tram-variables* nil "Those of the term that is being reduced, or of the rule that is being sent.")

(tram-wrap tram-reduce (original module term &optional all)
  (let ((*tram-variables* nil))
    (tram-with-export module (lambda () (funcall original module term all)))))

;;; Terms. The stock code loses the sorts of variables, and confuses operators that differ only in their arguments.

(defun tram-variable-number (variable)
  (or (position-if (lambda (known) (and (equal (variable-name known) (variable-name variable))
                                        (eq (variable-sort known) (variable-sort variable))
                                        (eq (term-is-variable? known) (term-is-variable? variable))))
                   *tram-variables*)
      (1- (length (setf *tram-variables* (append *tram-variables* (list variable)))))))

(defun tram-rule-variable (number)
  (intern (format nil "V~d" number)))

(defun tram-export-term (term trs in-rule)
  (cond ((and in-rule (term-is-variable? term)) (tram-rule-variable (tram-variable-number term)))
        ((and in-rule (term-is-pconstant? term)) '(:inexpressible))
        ((or (term-is-variable? term) (term-is-pconstant? term))
         (list :variable (tram-variable-number term) (map-chaos-sort-to-trs (variable-sort term) trs)))
        ((term-is-builtin-constant? term)
         (list :builtin-value (term-builtin-value term) (map-chaos-sort-to-trs (term-sort term) trs)))
        ((term-is-applform? term)
         (cons (or (map-chaos-op-to-trs (term-head term) trs) :inexpressible)
               (mapcar (lambda (argument) (tram-export-term argument trs in-rule)) (term-subterms term))))
        (t '(:inexpressible))))

(tram-wrap make-tram-term (original term trs)
  (tram-export-term term trs nil))

(defun tram-method-takes (method arguments)
  (and (= (length (method-arity method)) (length arguments))
       (every (lambda (sort argument)
                (or (member sort (list *cosmos* *universal-sort* *huniversal-sort*))
                    (is-in-same-connected-component sort (term-sort argument) *current-sort-order*)))
              (method-arity method) arguments)))

(defun tram-find-method (name arguments trs)
  (flet ((find-among (test)
           (loop for (method its-name) in (trs$op-info-map trs)
                 when (and (funcall test method its-name) (tram-method-takes method arguments))
                   return (trs-get-real-method-if-dummy method trs))))
    (or (find-among (lambda (method its-name) (declare (ignore method)) (eq its-name name)))
        (let ((named (trs-rev-op-name name trs)))
          (or (find-among (lambda (method its-name)
                            (declare (ignore its-name))
                            (equal (method-symbol method) (method-symbol named))))
              named)))))

(tram-wrap tram-term-to-chaos (original trs datum)
  (labels ((import-term (datum)
             (case (car datum)
               (:builtin-value (funcall original trs datum))
               (:variable (nth (cadr datum) *tram-variables*))
               (t (let* ((arguments (mapcar #'import-term (cdr datum)))
                         (method (tram-find-method (car datum) arguments trs))
                         (term (make-applform (method-coarity method) method arguments)))
                    (update-lowest-parse term)
                    term)))))
    (import-term datum)))

;;; The stock code ends every strategy with a 0, even one that was written to end otherwise.

(tram-wrap make-trs-method-attr (original method module)
  (let ((written (method-supplied-strategy method)))
    (append (and (member 0 written) (not (eql 0 (car (last written)))) '(:no-final-0))
            (funcall original method module))))

;;; Axioms. The stock code sends those marked :nonexec, and silently drops some that it cannot express.

(defun tram-calls-lisp (term)
  (or (term-is-lisp-form? term)
      (and (term-is-applform? term) (some #'tram-calls-lisp (term-subterms term)))))

(defun tram-supplies (method)
  (let ((module (method-module method)))
    (and (not (module-is-user-module module))
         (member (module-name module)
                 '("TRUTH" "EQL" "BOOL" "NZNAT" "NAT" "INT" "RAT" "FLOAT" "CHARACTER" "STRING" "QID")
                 :test #'equal))))

(tram-wrap make-tram-rule (original axiom trs)
  (let ((left (axiom-lhs axiom)) (right (axiom-rhs axiom)) (condition (axiom-condition axiom))
        (*tram-variables* nil))
    (unless (or (axiom-non-exec axiom)
                (eq (axiom-kind axiom) :bad-rule)
                (not (term-is-applform? left))
                (and (tram-supplies (term-head left)) (or (tram-calls-lisp right) (tram-calls-lisp condition))))
      (let ((sides (list (tram-export-term left trs t)
                         (if (or (axiom-is-behavioural axiom) (axiom-meta-and-or axiom))
                             '(:inexpressible)
                             (tram-export-term right trs t))))
            (conditions (unless (is-true? condition)
                          `((,(tram-export-term condition trs t) ,(tram-export-term *bool-true* trs t))))))
        `(,(loop for variable in *tram-variables* for number from 0
                 collect (list (tram-rule-variable number) (map-chaos-sort-to-trs (variable-sort variable) trs)))
          ,@sides
          ,@(and conditions (list conditions)))))))

;;; The stock code sends the axioms in another order than the one in which `red` tries them.

(tram-wrap make-tram-rules (original trs &optional all)
  (loop for axiom in (module-all-rules (trs$module trs))
        when (and (or all (eq (axiom-type axiom) :equation)) (make-tram-rule axiom trs))
          collect it))
