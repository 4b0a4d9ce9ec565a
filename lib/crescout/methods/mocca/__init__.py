"""SVM-MOCCA and RF-MOCCA (Bredesen and Rehmsmeier 2019 and 2021)."""
